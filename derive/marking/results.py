"""Writes the scores, the list for review, the gradebook files and each student's feedback."""

from derive.assignments.grading.answer_sheet import labels_of
from derive.assignments.grading.gradebooks import canvas_csv, left_out_of_moodle, moodle_csv
from derive.assignments.grading.record import Record
from derive.assignments.grading.score_files import doubts_csv, feedback, scores_csv
from derive.assignments.roster import file_stem
from derive.marking.file_names import Files
from derive.marking.marks_file import MarksFile
from derive.marking.peoples_marks import decided
from derive.marking.record_file import Grading, record_text
from derive.marking.typed_scores import save_typed_marks, written_cells
from derive.publishing.folders import stage, staging
from derive.publishing.landing import built_files
from derive.records import replace


def write_results(grading: Grading, files: Files, *, with_record: bool = False) -> Record:
    """Returns the record with people's marks in it. A file that was edited is kept as a copy."""
    key = grading.key
    with staging(files.folder) as staged:
        marks = MarksFile(files.marks)
        refused = save_typed_marks(files, marks)
        final = decided(grading.record, key, marks)
        final = replace(final, doubts=(*refused, *final.doubts, *left_out_of_moodle(final.scores)))
        scores = scores_csv(final.scores, labels_of(key))
        contents = {
            files.scores: scores,
            files.written_cells: written_cells(scores, grading.record.scores, final.scores, marks),
            files.review: doubts_csv(final.doubts),
            files.gradebooks["canvas"]: canvas_csv(final.scores, key.title),
            files.gradebooks["moodle"]: moodle_csv(final.scores, key.title),
        }
        if with_record:
            contents[files.record] = record_text(grading, files)
        for path, content in contents.items():
            stage(staged / path.name, content)
    obsolete: set[str] = set()
    with staging(files.feedback, obsolete) as staged:
        obsolete.update(built_files(files.feedback, "."))  # a file may have changed its owner
        for score in final.scores:
            if score.variant:
                stage(staged / f"{file_stem(score.id)}.txt", feedback(score, key.title))
        if any(score.sheets for score in final.scores):
            from derive.scanning.returned import stage_returned  # its libraries are slow to import

            obsolete -= stage_returned(final.scores, key.title, files.feedback, staged)
    return final
