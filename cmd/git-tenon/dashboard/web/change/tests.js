// How the current step's tests stand.

import { h } from "../lib/dom.js";
import { badge, blockers, empty, panel, stateBadge, table } from "../lib/parts.js";

/** @param {TestStatus} report */
export function testsView({ step, level, suites, tests, blockers: unmet, notices }) {
  if (suites.length + tests.length + unmet.length === 0) {
    return empty(`Step ${step} asks for no tests`, "Give a step a test level in the Workbench, and list the suites in .tenon/tests/catalog.yaml.");
  }
  return [
    h("p.muted", {}, `Step ${step} has the test level `, badge(level)),
    notices.map((notice) => h("p.notice.warn", {}, notice)),
    suites.length > 0 && table(["Suite", "Class", "State", "Result"], suites.map((suite) => [
      suite.label || suite.suite, suite.class, suite.needed || suite.result ? stateBadge(suite.state) : badge("not needed"),
      suite.result ? resultView(suite.result) : h("span.muted", {}, suite.reason),
    ])),
    tests.length > 0 && table(["Step test", "State", "Metrics"], tests.map((test) => [
      [test.label || test.test, " ", !test.required && badge("optional")], stateBadge(test.state),
      h("span.meta", {}, Object.entries(test.metrics ?? {}).map(([name, value]) => h("span", {}, `${name} ${value}`))),
    ])),
    unmet.length > 0 && panel("Unmet", blockers(unmet)),
  ];
}

/** @param {SuiteResult} result */
function resultView(result) {
  const counts = Object.entries({ passed: result.passed, failed: result.failed?.count, skipped: result.skipped, flaky: result.flaky?.count });
  const facts = [
    ...counts.filter(([, n]) => n).map(([name, n]) => `${n} ${name}`),
    ...Object.entries(result.coverage ?? {}).filter(([, c]) => c.total > 0).map(([name, c]) => `${name} ${Math.floor((100 * c.covered) / c.total)}%`),
    `${(result.duration_ms / 1000).toFixed(1)} s`,
  ];
  return [h("span.meta", {}, facts.map((fact) => h("span", {}, fact))), result.failed?.first?.map((name) => h("div", {}, h("code", {}, name)))];
}
