import pytest

from tests.releases.files import RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of each release's fixtures."""
    return request.param
