"""What the readers make of a project, as short lines to compare."""

from lintfront.ci.pipelines import Pipelines
from lintfront.index.disk import Footprint
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.git import Repository
from tests.projects import Project

WORKFLOW = ".github/workflows/ci.yml"


def workflow(*scripts):
    """Its first script is on line 6."""
    steps = "".join("    - run: |\n" + "".join(f"        {line}\n" for line in each.splitlines()) for each in scripts)
    return {WORKFLOW: f"on: push\njobs:\n  lint:\n    steps:\n{steps}"}


def lock(version):
    return f'version = 1\n\n[[package]]\nname = "ruff"\nversion = "{version}"\n'


class Reading:
    def __init__(self, root, files, folder=".", *, git=False):
        project = Project(root, {"api/a.py": "", **files}, git=git)
        self.root = project.root
        repository = Repository(self.root) if git else None
        self._paths = [project / name for name in files]
        self._pipelines = Pipelines(self.root, repository, ConfigFiles.on_disk(Footprint()), ())
        self.pipeline = self._pipelines.at(project / folder)

    def invocations(self):
        return self._pipelines.invocations(self._paths)

    @property
    def commands(self):
        """As `api: check --select=I src FILES`, where FILES are those that a hook or a listing adds."""
        return [
            f"{run.cwd.relative_to(self.root).as_posix()}: ".removeprefix(".: ")
            + run.arguments.command.removeprefix("ruff ")
            + " FILES" * run.names_files
            for run in self.pipeline.runs
            if run.origin
        ]

    @property
    def origins(self):
        return [run.origin.place.describe(self.root) for run in self.pipeline.runs]

    @property
    def pin(self):
        pin = self.pipeline.runs[0].pin
        return f"{pin.specifier or 'newest'} {pin.origin.describe(self.root)}" if pin else None

    @property
    def assumed(self):
        return " ".join(each.text for each in self.pipeline.assumptions)

    def given(self, *names):
        return [name for name in names if self.pipeline.runs[0].is_given(self.root / name)]
