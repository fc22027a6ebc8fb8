"""Naive Bayes classifiers."""

from derive.models.naive_bayes.classifier import NaiveBayes
from derive.models.naive_bayes.features import Categorical, Feature, Gaussian, Term, Text
from derive.models.naive_bayes.file import File
from derive.models.naive_bayes.reading import read

__all__ = ["Categorical", "Feature", "File", "Gaussian", "NaiveBayes", "Term", "Text", "read"]
