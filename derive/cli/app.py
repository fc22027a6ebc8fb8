"""The commands, in the order of `--help`."""

from importlib import import_module

import click

_COMMANDS = (
    *("build", "solve", "check", "grade", "mark", "export", "practice"),
    *("audit", "list", "new", "schema"),
)


class _Commands(click.Group):
    """A command is a function in a module of the same name, which is imported when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "list_bank" if cmd_name == "list" else cmd_name
        return getattr(import_module(f"derive.cli.{name}"), name) if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=_COMMANDS, ctx=ctx) from None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)  # Click's own status is 1, which means that `check` found a mistake


@click.group(
    "derive",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(
    package_name="derive-pgm", message="derive %(version)s", help="Print the version."
)
def app() -> None:
    """Exact homework, answer keys and checked derivations for Bayesian networks, Naive Bayes,
    Markov chains and HMMs."""
