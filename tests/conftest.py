import pytest
from hypothesis import HealthCheck, settings

from tests.scratch import Home

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    scratch = Home(tmp_path)
    yield scratch
    scratch.close()
