import pytest
from sides import Sides


@pytest.fixture
def sides(tmp_path):
    return Sides(tmp_path)
