"""From derivations and problems to blocks, and from blocks to pages."""
