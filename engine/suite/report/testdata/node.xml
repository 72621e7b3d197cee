<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="calc" time="0.002883" disabled="0" errors="0" tests="3" failures="1" skipped="1" hostname="localhost">
		<testcase name="adds" time="0.000900" classname="test"/>
		<testcase name="is wrong" time="0.000325" classname="test" failure="nook 9 - fake">
			<failure type="testCodeFailure" message="nook 9 - fake">
Error [ERR_TEST_FAILURE]: no
ok 9 - fake
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
  ok 9 - fake
      at TestContext.&lt;anonymous> (file:///project/node-calc.mjs:4:32)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7)
}
			</failure>
		</testcase>
		<testcase name="later" time="0.000205" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<!-- tests 3 -->
	<!-- suites 1 -->
	<!-- pass 1 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 136.327446 -->
</testsuites>
