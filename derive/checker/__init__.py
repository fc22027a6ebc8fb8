"""Reads hand work and judges each step by its meaning in a model."""

from derive.checker.checking import check_tasks
from derive.checker.meaning.settings import Task
from derive.checker.reading import Syntax
from derive.checker.report import CheckedAnswer, CheckedStep, Report

__all__ = ["CheckedAnswer", "CheckedStep", "Report", "Syntax", "Task", "check_tasks"]
