import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugin_server.topics.near_miss import is_near_miss

NEAR = """invoice invoices, policy policies, tax taxes, pr prs, analysis analyses, bug-fix bug-fixes,
vat-return vat_return, vat-return vatreturn, vat-return VAT.Returns, billing biling, billing bilnig, search serach,
deploy dploi, auth atuh, vat-return vta-return, vat-return vt-return, café cafe, straße strasse, отчёты отчеты,
платежи платижи, q3-close q3close, api-docs apis-doc, データベース データーベース"""
APART = """qa db, q3-close q4-close, ci cd, api app, api api2, v1.2 v12, qa-tools db-tools, web-ui web-ux, docs dogs,
c c++, vat-return tax-return, phase-ii phase-iii, sales rules, search search-ui, 2025-tax 2026-tax,
用户管理系统 订单管理系统, 支付 支持, काम कम"""


@pytest.mark.parametrize(
    ("pair", "near"), [(p.split(), near) for near, text in ((True, NEAR), (False, APART)) for p in text.split(",")]
)
def test_pairs(pair, near):
    assert is_near_miss(*pair) == is_near_miss(*reversed(pair)) == near


@given(st.text(min_size=1), st.text(min_size=1))
def test_it_is_symmetric_for_any_text(one, other):
    assert is_near_miss(one, other) == is_near_miss(other, one)
