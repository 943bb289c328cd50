import pytest

from tests.support.sitting import Sitting


@pytest.fixture
async def study(site):
    await site.account()
    sitting = Sitting(site)
    await sitting.sign_in()
    return sitting
