<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ quiz.title }}</title>
  <description>{{ quiz.instructions }}</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ quiz.pools | sum("points") | points }}</points_possible>
  <allowed_attempts>1</allowed_attempts>
  <shuffle_answers>false</shuffle_answers>
  <show_correct_answers>true</show_correct_answers>
  <available>false</available>
</quiz>
