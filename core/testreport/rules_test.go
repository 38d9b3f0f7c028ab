package testreport_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

func imported(t *testing.T, project testreport.Project, text string) *receipt.Receipt {
	t.Helper()
	report, err := testreport.Read("report", []byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return merge(t, project, report)
}

// brief lists each attempt as id=status, the status by its first letter.
func brief(r *receipt.Receipt) string {
	var list []string
	for _, a := range r.Attempts {
		list = append(list, a.TestID+"="+string(a.Status[:1]))
	}
	return strings.Join(list, ", ")
}

func goEvents(events ...string) (text string) {
	for _, event := range events {
		action, test, _ := strings.Cut(event, " ")
		text += fmt.Sprintf(`{"Action":%q,"Package":"m/p","Test":%q}`+"\n", action, test)
	}
	return text
}

func TestRules(t *testing.T) {
	for text, want := range map[string]string{
		`<testsuite name="s" tests="1"><testcase name="a"><flakyError/></testcase><testcase name="b"><error/><rerunFailure/></testcase></testsuite>`: "s > a=f, s > a=p, s > b=f, s > b=f",
		`<testsuites failures="1"><testsuite name="s" failures="1"><testcase name="a"/></testsuite></testsuites>`:                                    "s > a=p, s=o",
		`<testsuite name="s"><error message="boom"/><testcase name="a"><failure/><failure/></testcase></testsuite>`:                                  "s > a=f, s=o",
		`<testsuites><testcase name="a"><skipped type="todo"/><failure/></testcase><!-- fail 1 --></testsuites>`:                                     "a=s, report=o",
		`<testsuite><testcase name="a"><testcase name="b"><failure/></testcase></testcase></testsuite>`:                                              "a=p, a > b=f",
		`<testsuite><testcase name="a"/><testcase name="a"/><testcase name="a #2"/></testsuite>`:                                                     "a=p, a #3=p, a #2=p",
		`<?xml version="1.1" encoding="utf8"?><!DOCTYPE t [<!ENTITY e "secret">]><testsuite><testcase name="&e;&#0;"/></testsuite>`:                  "&e;=p",
		"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='caf\xe9 \x80'/></testsuite>":                                          "café €=p",
		"\ufeff<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='café'/></testsuite>":                                            "café=p",

		`<TestRun><UnitTestResult testName="a" outcome="Timeout"/><UnitTestResult testName="b" outcome="Aborted"/></TestRun>`:                                            "a=t, b=o",
		`<TestRun><UnitTestResult testName="a" outcome="Failed"><InnerResults><UnitTestResult testName="r" outcome="Passed"/></InnerResults></UnitTestResult></TestRun>`: "r=p, a=o",

		goEvents("start", "run A", "pass A"):                                                                    "m/p > A=p, m/p=o",
		goEvents("start", "run A", "fail"):                                                                      "m/p > A=o",
		goEvents("run A", "fail A", "fail", "run A", "pass A", "pass"):                                          "m/p > A=f, m/p > A=p",
		goEvents("start", "fail A", "fail", "start", "pass A", "fail"):                                          "m/p > A=f, m/p > A=p, m/p=o",
		goEvents("start", "skip"):                                                                               "report=o",
		goEvents("start", "pass A", "pass") + `{"Action":"sta`:                                                  "m/p > A=p, report=o",
		`{"testResults":[{"name":"a.js","status":"passed","assertionResults":[{"title":"t","status":"odd"}]}]}`: "a.js > t=o",
		`{"results":{"tests":[{"name":"t","suite":["s"],"status":"passed","retries":1,"retryAttempts":[{},{}]}],"summary":{"failed":1}}}`:         "s > t=f, s > t=p, report=o",
		`{"results":{"tests":[{"name":"t","status":"passed","retries":"1"}]}}`:                                                                    "t=f, t=p",
		`{"config":{},"suites":[{"specs":[{"title":"t","tests":[{"projectName":"web","results":[{"status":"skipped"},{"status":"passed"}]}]}]}]}`: "t > [web]=s, t > [web]=p",

		"1..0 # Skipped: no display\n":                            "report=s",
		"1..0\n":                                                  "report=o",
		"ok\r\nok 7 - b # time=12ms\r\n1..2\r\n":                  "test 1=p, b=p",
		"1..1\n    1..2\n    ok 1 - a\nok 1 - p\n":                "p > a=p, p=p, report=o",
		"1..1\nok 1 - p\n    not ok 1 - orphan\n":                 "p=p, orphan=f",
		"1..1\nok 1 a\n  ---\n  x: |\n    ...\n  not ok\n  ...\n": "a=p",
		"1..1\nok 1 a\n1..1\n":                                    "a=p, report=o",
	} {
		if got := brief(imported(t, testreport.Project{}, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]error{
		"\ufeff \r\n":                                       testreport.ErrEmpty,
		"ok  \texample.com/p\t0.003s\n":                     testreport.ErrUnknownFormat,
		`{"results": [1]}`:                                  testreport.ErrUnknownFormat,
		`{"numFailedTests": 0, "snap`:                       testreport.ErrMalformed,
		`<?xml version="1.0"?>`:                             testreport.ErrMalformed,
		`<testsuite/><testsuite/>`:                          testreport.ErrMalformed,
		strings.Repeat("<testsuite>", 600):                  testreport.ErrMalformed,
		`<testsuite` + strings.Repeat(` a=""`, 2000) + `/>`: testreport.ErrTooLarge,
		`{"results":{"tests":[{"name":"t","status":"passed","retries":1e15}]}}`: testreport.ErrTooLarge,
	} {
		if _, err := testreport.Read("report", []byte(text)); !errors.Is(err, want) {
			t.Errorf("%.50q: got %v, want %v", text, err, want)
		}
	}
}

func failing(t *testing.T, project testreport.Project, name, message, file string) receipt.TestResult {
	t.Helper()
	test, _ := json.Marshal(map[string]string{"name": name, "status": "failed", "message": message, "filePath": file})
	return imported(t, project, `{"results":{"tests":[`+string(test)+`]}}`).Results()[0]
}

var shop = testreport.Project{Roots: []string{"/srv/my shop"}, Files: fstest.MapFS{
	"go.mod":      {Data: []byte("module m\n")},
	"p/a_test.go": {Data: []byte("package p\n\nfunc A(t *testing.T) {}\n")},
	"web/a.js":    {},
}}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"GET /api/users and /home":                "GET /api/users and /home",
		"pages/home/index.js":                     "pages/home/index.js",
		"reads[/home/me/a.csv]":                   "reads[<path>]",
		"TestOpen//tmp/x123/a":                    "TestOpen/<path>",
		"cc -I/usr/include ok":                    "cc -I<path> ok",
		`opens C:\Users\Some One\a.txt fast`:      "opens <path> fast",
		"at file:///home/me/a.js":                 "at <path>",
		"loads /srv/my shop/web/a.js":             "loads web/a.js",
		"\x1b[1mbold\x1b[0m\ttab\nline\x07":       "bold tab line",
		"\x1b]8;;http://x\x1b\\link\u202e":        "link",
		"id 123e4567-e89b-12d3-a456-426614174000": "id <guid>",
		"x" + strings.Repeat("😀", 600):            "x" + strings.Repeat("😀", 511),
	} {
		if got := failing(t, shop, name, "", "").ID; got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestSignatures(t *testing.T) {
	for message, want := range map[string]string{
		"\n  a_test.go:12: got 1\nmore":                       "got 1",
		`C:\src\a.cs:3:4: no file '/data/my files/a.txt'`:     "no file '<path>'",
		"open /data/x1/a: denied; see https://example.test/a": "open <path>: denied; see https://example.test/a",
		"1 / 2 // half </b> a/b":                              "1 / 2 // half </b> a/b",
		"0xFF at 0x7f00e5f65420, Cart@1b6d3586":               "0xFF at <address>, Cart@<address>",
		"at 2026-03-14T09:26:53.1Z after 1m2.5s and 30 ms":    "at <time> after <duration> and <duration>",
		"dial 127.0.0.1:54321":                                "dial 127.0.0.1:<port>",
		"GITHUB_TOKEN=fakefakefake was refused":               "<redacted> was refused",
		"--- FAIL: TestA (0.00s)\n":                           "the test failed with no message",
	} {
		if got := failing(t, shop, "t", message, "").Signature; got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestFiles(t *testing.T) {
	for file, want := range map[string]string{
		"/home/ci/work/web/a.js": "web/a.js", `D:\work\web\a.js`: "web/a.js", "/home/ci/b.js": "b.js", "../..": "report", "": "report",
	} {
		if got := failing(t, shop, "t", "", file).File; got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
	tests := imported(t, shop, goEvents("pass A/sub", "pass B", "pass")).Selection.Tests
	if tests[0].File != "p/a_test.go" || tests[1].File != "p" {
		t.Errorf("Go's tests are in %+v", tests)
	}
}

func TestNumberingTwinsMakesNoCredential(t *testing.T) {
	r := imported(t, testreport.Project{}, "1..120\n"+strings.Repeat("ok - password:\n", 120))
	if r.Outcome.Passed != 120 {
		t.Errorf("got %+v", r.Outcome)
	}
}

func TestAHeaderThatPromisesMoreMakesTheInventoryPartial(t *testing.T) {
	r := imported(t, testreport.Project{}, `<testsuite tests="2"><testcase name="a"/></testsuite>`)
	if r.Outcome.Total != 1 || r.Metrics.Coverage.Inventory != receipt.Partial || len(r.Limitations) != 1 {
		t.Errorf("got %s", r.Encode())
	}
}

func TestReportsAreFoundInACommandsOutput(t *testing.T) {
	const junit = "<?xml version=\"1.0\"?>\n<testsuite name=\"s\">\n<testcase name=\"a\"/>\n</testsuite>\n"
	for output, want := range map[string]string{
		"\n> shop@1 test\n" + junit + "ok then\n": "s > a=p",
		junit + junit:                "s > a=p, s > a #2=p",
		junit + "1..1\nnot ok 1 b\n": "s > a=p, b=f",
		"{\n  \"log\": 1\n}\n" + `{"results":{"tests":[{"name":"t","status":"passed"}]}}` + "\ndone\n": "t=p",
		"go: downloading\n" + goEvents("pass A", "pass"):                                               "m/p > A=p",
	} {
		reports, err := testreport.ReadOutput("stdout", []byte(output))
		if err != nil {
			t.Fatalf("%s: %v", output, err)
		}
		if got := brief(merge(t, testreport.Project{}, reports...)); got != want {
			t.Errorf("%s\n got %s\nwant %s", output, got, want)
		}
	}
	if _, err := testreport.ReadOutput("stdout", []byte(junit+junit[:40])); !errors.Is(err, testreport.ErrMalformed) {
		t.Errorf("a second report that is cut off gave %v", err)
	}
}
