"""What CI services read names files from the top of the repository."""

import json

from tests.projects import Project

CODE = 'import logging\n\nlogging.info("rows:", 1)\nlogging.info("rows:", 1)\n'


def test_an_annotation_from_a_subfolder(tmp_path):
    output = Project(tmp_path, {"api/a.py": CODE}).run("check", "--output-format", "github", cwd="api").stdout

    assert ",file=api/a.py,line=3," in output


def test_gitlabs_fingerprints_differ_and_survive_a_move(tmp_path):
    project = Project(tmp_path, {"api/a.py": CODE})

    before = json.loads(project.run("check", "--output-format", "gitlab", cwd="api").stdout)
    project.write({"api/a.py": f"\n{CODE}"})
    after = json.loads(project.run("check", "--output-format", "gitlab").stdout)

    assert before[0]["location"] == {"path": "api/a.py", "lines": {"begin": 3, "end": 3}}
    assert (before[0]["check_name"][:2], before[0]["severity"]) == ("LF", "major")
    assert [each["fingerprint"] for each in before] == [each["fingerprint"] for each in after]
    assert before[0]["fingerprint"] != before[1]["fingerprint"]


def test_gitlabs_report_of_a_clean_project_is_an_empty_list(tmp_path):
    assert json.loads(Project(tmp_path, {"a.py": ""}).run("check", "--output-format", "gitlab").stdout) == []
