import pytest
from hypothesis import HealthCheck, settings
from support import BACKENDS, COMPILED

import fastsolitario as fs

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FASTSOLITARIO_BACKEND", "PYTHONUNBUFFERED", "COLUMNS", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture(params=COMPILED)
def compiled(request):
    return request.param


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A file of 200,000 deals: several ranges, at the real chunk size."""
    path = tmp_path_factory.mktemp("large") / "large.in"
    path.write_bytes(fs.generate(200_000, "1-4", seed=5).to_text().encode())
    return path
