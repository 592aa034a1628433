// Every kind of loss, even one from a later release, gets its own finding, cause and fix.
#include "tests/unit/support.h"

#include "tools/check/checks.h"

TEST(each_kind_is_explained)
{
    struct mcx_loss losses[MCX_LOSS_KINDS + 1];
    for (uint64_t kind = 0; kind <= MCX_LOSS_KINDS; kind++)
        losses[kind] = (struct mcx_loss){kind < MCX_LOSS_KINDS ? kind : 1000, 10 + kind};
    struct mcx_profile profile = {.losses = losses, .loss_count = MCX_LOSS_KINDS + 1};
    struct findings findings = {0};
    check_losses(&findings, &(struct subject){.companion = &profile});

    assert_int_equal(findings.count, profile.loss_count);
    assert_int_equal(findings_count(&findings, SEVERITY_ERROR), 2);
    for (size_t i = 0; i < findings.count; i++) {
        const struct finding *finding = &findings.items[i];
        assert_true(finding->severity >= SEVERITY_WARNING);
        assert_true(finding->reason && finding->cause && finding->fix);
        assert_int_equal(finding->figures[0].value, 10 + i);
    }
    findings_free(&findings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_is_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
