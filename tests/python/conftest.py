import os
import subprocess

import pytest

from models.model import normal, of_function
from stock_runtime import StockRuntime


@pytest.fixture(scope="session")
def qnnspec():
    """Runs the binary, and checks its exit status."""
    binary = os.environ.get("QNNSPEC_BINARY")
    if not binary:
        pytest.fail("QNNSPEC_BINARY is not set: run `cargo xtask test --python`")

    def run(*args, status=0):
        done = subprocess.run([binary, *args], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def stock_runtime(qnnspec):
    runtime = StockRuntime(qnnspec)
    yield runtime
    runtime.close()


@pytest.fixture(scope="session")
def sdk(stock_runtime, tmp_path_factory):
    """The version of the SDK that the compiler uses when none is asked for."""
    exported = of_function("double", lambda x: x * 2, normal(4)).export(
        tmp_path_factory.mktemp("sdk")
    )
    return stock_runtime.compile(exported, "SM8750").sdk


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that are marked long")


def pytest_collection_modifyitems(config, items):
    def is_long(item):
        return any(
            mark.kwargs["when"](**item.callspec.params) for mark in item.iter_markers("long")
        )

    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if is_long(item)])
        items[:] = [item for item in items if not is_long(item)]


def pytest_sessionfinish(session):
    """A test that did not run has shown nothing, so it fails the tier."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
