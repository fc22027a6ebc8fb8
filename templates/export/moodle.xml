<?xml version="1.0" encoding="UTF-8"?>
{% macro html(tag, content) %}
    <{{ tag }} format="html">
      <text>{{ content }}</text>
  {% for name, picture in files(content).items() %}
      <file name="{{ name }}" path="/" encoding="base64">{{ picture }}</file>
  {% endfor %}
    </{{ tag }}>
{%- endmacro %}
{% macro category(name) %}
  <question type="category">
    <category><text>$course$/top/{{ folder }}{{ name }}</text></category>
  </question>
{%- endmacro %}
<quiz>
{% if quiz.instructions %}
{{ category("") }}
  <question type="description">
    <name><text>Instructions</text></name>
{{ html("questiontext", quiz.instructions) }}
  </question>
{% endif %}
{% for pool in quiz.pools %}
{{ category("/%s (out of %s)" | format(pool.name, pool.points | points)) }}
  {% for question in pool.questions %}
  <question type="{{ "cloze" if question.parts else "essay" }}">
    <name><text>{{ question.name }}</text></name>
{{ html("questiontext", text(pool, question)) }}
{{ html("generalfeedback", question.feedback) }}
    <defaultgrade>{{ pool.points | points }}</defaultgrade>
    {% if not question.parts %}
    <responseformat>editor</responseformat>
    <responserequired>0</responserequired>
    <responsefieldlines>15</responsefieldlines>
    <attachments>1</attachments>
    <attachmentsrequired>0</attachmentsrequired>
    {% endif %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
