"""No mark is lost, and none counts for an answer that it was not made for."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import derive
from derive.assignments.grading.record import Attachment
from derive.marking.desk import Desk, Overtaken, Verdict
from derive.marking.file_names import Files
from derive.marking.pages import spread
from derive.marking.peoples_marks import basis_of
from derive.records import replace


def desk_of(course, marker="ana"):
    return Desk(Files(course.scores), marker, lambda _: None)


def give(desk, label, student, *points, **verdict):
    state = desk.state_of(desk.answer(label, student))
    return desk.give(label, {student: state}, Verdict(*points, **verdict))


def causes(grades):
    return {(doubt.id, doubt.part): doubt.cause for doubt in grades.doubts}


def test_marks_typed_into_the_scores_outlast_every_grading(course):
    # As a German spreadsheet saves it: semicolons, decimal commas, and no leading zeros.
    course.scores.write_text("id;1a;1b;total\r\n7;4;3,5;7,5\r\n12;;1;\r\n34;0;;\r\n")
    course.grade()
    course.grade()
    assert course.rows() == ["007,4,3.5,7.5", "012,,1,", "34,0,,"]
    assert not list(course.folder.glob("*kept*"))
    course.edit(course.scores, "3.5", "2")
    assert course.grade().scores["007"]["total"] == 6


def test_a_typed_mark_in_place_of_a_computed_one_counts_and_is_listed(course):
    course.edit(course.scores, "34,0,", "34,1,")
    grades = course.grade()
    assert grades.scores["34"]["1a"] == 1 and "and not 0" in causes(grades)["34", "1a"]


def test_so_is_an_old_mark_that_an_open_spreadsheet_brings_back(course):
    desk = desk_of(course)
    give(desk, "1b", "34", "3")
    desk.finish()
    still_open = course.scores.read_text()
    give(desk, "1b", "34", "4")
    desk.finish()
    course.scores.write_text(still_open)
    assert "counts and not 4" in causes(course.grade())["34", "1b"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("34,0,,", "34,0,20,", "out of 5"),
        ("34,0,,", "34,0,ask Bo,", "not a number"),
        ("34,0,,", "34,0,,9", "not the sum"),
        ("34,0,,", "43,0,2,", "no one student"),
        ("total\n007,4,,", "total,note\n007,4,,,late", ""),
    ],
)
def test_an_edit_that_is_no_mark_is_kept_in_a_copy(course, old, new, words):
    course.edit(course.scores, old, new)
    with pytest.warns(derive.InputWarning, match="scores.kept-1.csv"):
        grades = course.grade()
    assert new in (course.folder / "scores.kept-1.csv").read_text()
    assert grades.scores["34"]["1b"] is None and words in grades.doubts[0].cause


def test_notes_in_the_list_for_review_are_kept_in_a_copy(course):
    course.edit(course.folder / "scores-review.csv", "Luck", "Luck: 2 points")
    with pytest.warns(derive.InputWarning, match="kept"):
        course.grade()
    assert "2 points" in (course.folder / "scores-review.kept-1.csv").read_text("utf-8")


def test_a_mark_does_not_pass_to_a_changed_answer_and_returns_with_the_old(course):
    give(desk_of(course), "1b", "34", "2")
    course.edit(course.answers, "Luck", "Priors")
    grades = course.grade()
    assert grades.scores["34"]["1b"] is None
    assert "2 of 5 no longer counts, since the answer" in causes(grades)["34", "1b"]
    give(desk_of(course), "1b", "34", "5")
    course.edit(course.answers, "Priors", "Luck")
    assert course.grade().scores["34"]["1b"] == 2


def test_a_mark_on_a_file_goes_by_the_file_and_not_by_what_is_read_from_it(course):
    typed = desk_of(course).answer("1b", "34").graded
    first, second = (
        replace(typed, attachments=(Attachment(Path("hw.pdf"), "file", digest),)) for digest in "12"
    )
    assert basis_of(first) == basis_of(replace(first, work="read better")) != basis_of(second)


def test_a_typed_mark_does_not_pass_to_a_changed_answer(course):
    course.edit(course.scores, "34,0,,", "34,0,2,")
    course.edit(course.answers, "Luck", "Priors")
    assert course.grade().scores["34"]["1b"] is None


def test_new_points_in_the_key_rescore_a_value_and_put_a_mark_to_a_person(course):
    desk = desk_of(course)
    give(desk, "1a", "012", value="0.284")
    give(desk, "1b", "012", "2")
    course.edit(course.key, '"points":4', '"points":8')
    course.edit(course.key, '"points":5', '"points":10')
    with pytest.raises(derive.InputError, match="key has moved or changed"):
        desk.refresh()
    assert course.grade().scores["012"] == {"1a": 8, "1b": None, "total": None}
    desk.refresh()
    assert desk.answer("1b", "012").final.suggested == 4


def test_a_mark_over_a_computed_one_goes_to_a_person_when_the_key_is_corrected(course):
    give(desk_of(course), "1a", "34", "1")
    course.edit(course.key, '"tolerance":0.005', '"tolerance":0.9')
    grades = course.grade()
    assert grades.scores["34"]["1a"] is None and "now gives 4" in causes(grades)["34", "1a"]


def test_a_later_mark_in_the_answer_sheet_wins(course):
    give(desk_of(course), "1b", "34", "2")
    assert course.grade("id,1a,1b,1b points\n34,0.5,Luck,3\n").scores["34"]["1b"] == 3
    assert [path.name for path in course.folder.glob("scores-feedback/*.txt")] == ["34.txt"]


def test_a_value_names_its_mistake_even_if_the_marker_gives_other_points(course):
    desk = desk_of(course)
    give(desk, "1a", "012", value="0.000592")
    assert desk.answer("1a", "012").final.points == 0
    give(desk, "1a", "012", "2", value="0.000592", comments=("Normalize.",))
    desk.finish()
    feedback = course.feedback("012")
    assert "1a: 2 of 4" in feedback and "joint probability" in feedback
    assert "Your answer: 0.000592" in feedback and "Marker: Normalize." in feedback
    with pytest.raises(derive.InputError, match="not read"):
        give(desk, "1a", "012", value="some")


def test_a_rubrics_points_change_for_everyone_and_stop_at_zero(course):
    desk = desk_of(course)
    added = desk.set_rubric("1b", [("x", "No base rate", "2"), ("y", "Vague", "-1")])
    give(desk, "1b", "012", rubric=("x", "y"))
    give(desk, "1b", "34", rubric=("x",))
    assert spread(desk, "1b").mistakes == [("No base rate", 2), ("Vague", 1)]
    assert spread(desk, "1b").bars == list(enumerate([0, 0, 1, 1, 0, 0]))
    changed = desk.set_rubric("1b", [("x", "No base rate", "4,5")])
    assert [course.grade().scores[id]["1b"] for id in ("012", "34")] == [0, Fraction(1, 2)]
    assert "Marker: No base rate (-4.5)" in course.feedback("34")
    desk.undo(changed)
    assert desk.answer("1b", "34").final.points == 3
    with pytest.raises(Overtaken):
        desk.undo(added)


def test_a_second_marker_neither_overwrites_nor_undoes_what_they_have_not_seen(course):
    ana, ben = desk_of(course), desk_of(course, "ben")
    first = give(ana, "1b", "34", "2")
    with pytest.raises(Overtaken, match="ana has marked it"):
        give(ben, "1b", "34", "3")
    second = give(ben, "1b", "34", "3")
    with pytest.raises(Overtaken):
        ana.undo(first)
    ben.undo(second)
    assert course.grade().scores["34"]["1b"] == 2


def test_marks_from_another_computer_join_and_a_disagreement_goes_to_a_person(course, tmp_path):
    copy = type(course)(shutil.copytree(course.folder, tmp_path / "elsewhere"))
    ana, ben = desk_of(course), desk_of(copy, "ben")
    for desk, student, points in [(ana, "007", "5"), (ben, "007", "5"), (ben, "012", "1")]:
        give(desk, "1b", student, points)
    give(ana, "1b", "34", "2")
    give(ben, "1b", "34", "3")
    shutil.copy(copy.marks, course.folder / "scores-marks (Ben).jsonl")
    grades = course.grade()
    assert course.rows() == ["007,4,5,9", "012,,1,", "34,0,,"]
    assert "2 of 5 from ana, and the mark 3 of 5 from ben" in causes(grades)["34", "1b"]
    give(desk_of(course), "1b", "34", "2.5")
    assert course.grade().scores["34"]["total"] == Fraction(5, 2)


def test_half_a_line_from_a_killed_server_costs_no_saved_mark(course):
    give(desk_of(course), "1b", "34", "2")
    line = course.marks.read_bytes()
    course.marks.write_bytes(line + line[:70])
    give(desk_of(course), "1b", "007", "5")
    course.marks.write_bytes(course.marks.read_bytes().rstrip())  # as some editors save
    give(desk_of(course), "1b", "012", "1")
    assert [points["1b"] for points in course.grade().scores.values()] == [5, 1, 2]


@pytest.mark.parametrize(
    ("line", "words"), [("{oops", "line 1: this line is damaged"), ('{"format": 9}', "Upgrade")]
)
def test_a_marks_file_that_cannot_be_read_stops_the_grading(course, line, words):
    course.marks.write_text(line + "\n")
    with pytest.raises(derive.InputError, match=words):
        course.grade()


def test_marks_stored_by_the_first_release_still_count(tmp_path):
    stored = shutil.copytree(Path(__file__).parents[1] / "stored/marks-1", tmp_path / "marks")
    grades = derive.grade(stored / "key.json", stored / "answers.csv")
    assert {id: list(points.values()) for id, points in grades.scores.items()} == {
        "007": [4, Fraction(9, 2), Fraction(17, 2)],
        "012": [4, 2, 6],
        "34": [0, None, None],
    }
    assert "Marker: Well put." in (grades.feedback_folder / "007.txt").read_text("utf-8")


def test_later_parts_follow_through_from_a_value_that_the_marker_types(course):
    """In the sprinkler network P(w) is 0.6471 and P(r, w) is 0.4581; 0.4581 / 0.6 is 0.7635."""
    parts = '["P(W=true)", "P(R=true, W=true)", "P(R=true | W=true)"]'
    source = course.folder / "wet.yaml"
    source.write_text(f"seed: 1\nproblems: [{{model: sprinkler, points: 6, parts: {parts}}}]")
    course.key = course.folder / "wet" / "key.json"
    derive.build(source, output=course.key.parent, engine="typst", jobs=1)
    course.grade("id,variant,1a,1b,1c\ntyped,1,six tenths or so,0.4581,0.7635\nread,1,?!,?!,?!\n")
    desk = desk_of(course)
    give(desk, "1a", "typed", value="0.6")
    give(desk, "1c", "typed")
    first = give(desk, "1a", "read", value="0.6")
    give(desk, "1b", "read", value="0.4581")
    give(desk, "1c", "read", value="0.7635")
    desk.finish()
    assert course.rows() == ["typed,0,2,2,4", "read,0,2,2,4"]
    assert all("your answer to 1a" in course.feedback(id) for id in ("typed", "read"))
    desk.undo(first)
    give(desk, "1a", "read", value="0.6471")
    assert desk.answer("1c", "read").final.points == 0
