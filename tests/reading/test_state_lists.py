import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.reading.state_lists import join_states, split_states


def test_only_awkward_states_are_quoted():
    assert (
        join_states(["<5", "very high", "a,b", '6"', " x"]) == '<5, very high, "a,b", "6""", " x"'
    )


@pytest.mark.parametrize("key", ['a,"b,c",d', ' a ,  "b,c" , d '])
def test_spacing_does_not_matter(key):
    assert split_states(key) == ("a", "b,c", "d")


@given(st.lists(st.text('a ,"\n', max_size=4), max_size=4))
def test_splitting_undoes_joining(states):
    assert split_states(join_states(states)) == tuple(states)
