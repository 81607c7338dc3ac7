import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

ACTION = 'Add "absent.logger" = "stdlib" to the `loggers` setting in '
CALLS = 'from absent import logger\n\nlogger.info("a %s", 1)\nlogger.error("b", 2)\n'


@pytest.mark.parametrize(
    ("config", "table"), [("pyproject.toml", "[tool.lintfront.loggers]"), ("lintfront.toml", "[loggers]")]
)
async def test_the_cause_is_shown_once_and_its_action_resolves_the_logger(start, tmp_path, config, table):
    if config == "pyproject.toml":
        (tmp_path / config).write_text('[project]\nname = "a"\n')
    editor = await start(tmp_path, settings={"ruff": {"enable": False}})
    buffer = editor.open(tmp_path / "main.py", CALLS)
    hint = (await buffer.shows("LF307"))["LF307"]
    assert "`absent` isn't installed" in hint.message

    actions = await buffer.actions(hint, only=["quickfix"])
    await editor.run(actions[ACTION + config])
    settings = editor.buffers[(tmp_path / config).as_uri()]
    assert settings.text.endswith(f'{table}\n"absent.logger" = "stdlib"\n')
    settings.save()
    await buffer.shows("LF002")


async def test_the_hint_can_be_turned_off(start, tmp_path):
    (tmp_path / "lintfront.toml").write_text('ignore = ["LF307"]\n')
    editor = await start(tmp_path, settings={"ruff": {"enable": False}})
    buffer = editor.open(tmp_path / "main.py", CALLS + 'logger.info("%s and %s", 1)\n')
    await buffer.shows("LF001")
    assert ACTION + "lintfront.toml" in await buffer.actions("logger.error")


async def test_a_single_call_has_the_action_without_a_hint(start, tmp_path):
    editor = await start(tmp_path, settings={"ruff": {"enable": False}})
    buffer = editor.open(tmp_path / "main.py", 'from absent import logger\n\nlogger.info("%s and %s", 1)\n')
    await buffer.shows("LF001")
    assert ACTION + "lintfront.toml" in await buffer.actions("logger.info")
    assert not await buffer.actions("from absent", only=["quickfix"])
    await buffer.shows("LF001")


async def test_the_hint_goes_when_another_file_shows_the_logger(start, tmp_path):
    editor = await start(tmp_path, settings={"ruff": {"enable": False}})
    buffer = editor.open(tmp_path / "main.py", CALLS)
    await buffer.shows("LF307")
    editor.open(tmp_path / "absent.py", "import logging\n\nlogger = logging.getLogger()\n")
    await buffer.shows("LF002")
