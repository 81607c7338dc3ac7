import pytest

from lintfront.index.disk import Footprint
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.declared_python import oldest_python
from tests.projects import Project

CLASSIFIERS = '["Programming Language :: Python :: 3.10", "Programming Language :: Python :: 3.9"]'


def oldest(root, files, folder="."):
    project = Project(root, files, git=False)
    declared = oldest_python(ConfigFiles.on_disk(Footprint()), project / folder, project.root)
    return declared and str(declared)


@pytest.mark.parametrize(
    ("name", "text", "version"),
    [
        ("pyproject.toml", 'project.requires-python = "<4, >= 3.8.1, !=3.9.0"', "3.8"),
        ("pyproject.toml", 'project.requires-python = "~=3.10"', "3.10"),
        ("pyproject.toml", 'project.requires-python = "< 3.13"', None),
        ("pyproject.toml", 'tool.poetry.dependencies.python = "^3.11 || ~3.9"', "3.9"),
        ("pyproject.toml", f"project.classifiers = {CLASSIFIERS}", "3.9"),
        ("pyproject.toml", f'[project]\nrequires-python = ">=3.11"\nclassifiers = {CLASSIFIERS}', "3.11"),
        ("pyproject.toml", "[broken", None),
        ("setup.cfg", b"\xef\xbb\xbf[options]\r\npython_requires = >=3.7\r\nname = 100%\r\n", "3.7"),
        ("setup.cfg", b"[options]\rpython_requires = >=3.7\r", "3.7"),
        ("setup.cfg", "[flake8]\n", None),
        ("setup.py", 'setup(python_requires=">=2.7, !=3.0.*")', "2.7"),
        ("setup.py", 'NEEDS = ">=3.8"\nsetup(python_requires=NEEDS)', "3.8"),
        ("setup.py", 'setup(**{"python_requires": ">3.6"})', "3.6"),
        ("setup.py", '# python_requires=">=3.6"\nraise SystemExit', None),
    ],
)
def test_where_and_how_it_is_declared(tmp_path, name, text, version):
    assert oldest(tmp_path, {name: text}) == version


def test_the_nearest_package_decides(tmp_path):
    files = {"setup.py": 'setup(python_requires=">=3.8")', "new/setup.py": 'setup(python_requires=">=3.12")'}
    assert oldest(tmp_path, files, "new/deep") == "3.12"
    assert oldest(tmp_path, files, "old") == "3.8"
