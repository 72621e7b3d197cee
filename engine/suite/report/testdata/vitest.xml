<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="4" failures="1" errors="0" time="0.023887723">
    <testsuite name="calc.test.mjs" timestamp="2027-01-02T17:35:34.982Z" hostname="localhost" tests="4" failures="1" errors="0" skipped="1" time="0.023887723">
        <testcase classname="calc.test.mjs" name="calc &gt; adds" time="0.003446521">
        </testcase>
        <testcase classname="calc.test.mjs" name="calc &gt; is wrong" time="0.012871012">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ calc.test.mjs:5:34
            </failure>
        </testcase>
        <testcase classname="calc.test.mjs" name="calc &gt; later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="calc.test.mjs" name="calc &gt; wobbles" time="0.005291253">
        </testcase>
    </testsuite>
</testsuites>
