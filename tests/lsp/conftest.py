import pytest
import pytest_asyncio

from tests.lsp.editor import Editor
from tests.lsp.samples import CONFIG
from tests.projects import Project


@pytest.fixture
def root(tmp_path):
    """A git project where `old/` is pending and all else is migrated."""
    return Project(tmp_path, {"pyproject.toml": CONFIG, "old/legacy.py": "import os\nx=1\n"}).root


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_editor():
    editor = await Editor.start()
    yield editor
    await editor.stop()


@pytest.fixture
def editor(shared_editor):
    """One server for all the tests that need no special one. Their projects are outside its workspace."""
    yield shared_editor
    for buffer in list(shared_editor.buffers.values()):
        buffer.close()
    shared_editor.client.messages.clear()
    shared_editor.workspace_edits.clear()


@pytest_asyncio.fixture(loop_scope="session")
async def start():
    """Starts an editor with a server of its own."""
    started = []

    async def start(*folders, **options):
        started.append(await Editor.start(*folders, **options))
        return started[-1]

    yield start
    for editor in started:
        await editor.stop()
