package cli

import (
	"os"
	"strings"
	"testing"
)

// The tests here need no compiler. Those that do are in e2e.

type outcome struct {
	status         int
	stdout, stderr string
}

func serbench(t *testing.T, args ...string) outcome {
	t.Helper()
	t.Setenv("PATH", "")
	var stdout, stderr strings.Builder
	status := New(strings.NewReader("[1,2]"), &stdout, &stderr).Run(t.Context(), append([]string{"serbench"}, args...))
	return outcome{status, stdout.String(), stderr.String()}
}

// ok returns the output of a command that must succeed.
func ok(t *testing.T, args ...string) string {
	t.Helper()
	out := serbench(t, args...)
	if out.status != 0 {
		t.Fatalf("serbench %s: exit %d\n%s", strings.Join(args, " "), out.status, out.stderr)
	}
	return out.stdout
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bad.json", "[\n {\"a\": 1},\n {\"a\" 2}\n]\n")
	write(t, "ok.csv", "a\n1\n")
	for args, want := range map[string]string{
		"-count=0":                     `-count must be a whole number from 1 to 10,000,000, not "0"`,
		"-count -5":                    `not "-5"`,
		"-count 10,000":                "write thousands without one",
		"-iterations=0":                "-iterations must be",
		"-seed x":                      "-seed must be",
		"-codecs json,msgpak":          `unknown codec "msgpak"; did you mean "msgpack"?`,
		"-codecs json,msgp+zstd":       `give "msgp" to -codecs and "zstd" to -compress`,
		"check -mode bacth":            `unknown mode "bacth"; did you mean "batch"?`,
		"user":                         `unknown workload "user"; did you mean "users"?`,
		"-codecs parquet -mode batch":  "parquet does not run in -mode batch",
		"check -mode redis":            "no mode is left",
		"chekc":                        `did you mean "check"?`,
		"chek ok.csv":                  `unknown command "chek"; did you mean "check"?`,
		"ok.csv -for cahce":            `unknown use "cahce"; did you mean "cache"?`,
		"ok.csv -for cache -mode file": "-for cache needs a run in -mode load, message or redis",
		"ok.csv -proto-path .":         "-proto-path is for a .proto file",
		"ok.csv -codecs a:b=./x":       "cannot be a codec's name",
		"missing.proto:A":              "missing.proto: file does not exist",
		"-cuont 5":                     `unknown flag -cuont; did you mean "-count"?`,
		"missing.jsonl":                "missing.jsonl: no such file",
		"schema dir/x.json":            "dir/x.json: no such file",
		"bad.json":                     "bad.json:3:7: invalid JSON",
		"ok.csv users":                 "expected one INPUT",
		"users -data ok.csv":           "-data gives the values for a Go type",
		"users -records a":             "-records is for a sample file",
		"ok.csv -encoding foo":         `unknown -encoding "foo"`,
		"x\x1b[2J.json":                `x\x1b[2J.json: no such file`,
	} {
		out := serbench(t, strings.Fields(args)...)
		if out.status != 2 || !strings.Contains(out.stderr, want) || strings.Count(out.stderr, "\n") != 1 || out.stdout != "" {
			t.Errorf("serbench %s: %+v, want exit 2 and %s", args, out, want)
		}
	}
	if _, err := os.Stat("results"); err == nil {
		t.Error("a refused run made a results folder")
	}
}

func TestCommandsThatNeedNoGo(t *testing.T) {
	for args, want := range map[string]string{
		"-help": "-codecs", "check -help": "-count", "-version": "serbench version", "list": "github.com/fxamacker/cbor/v2", "schema -": "// 2 records",
	} {
		if out := ok(t, strings.Fields(args)...); !strings.Contains(out, want) {
			t.Errorf("serbench %s: no %q in\n%s", args, want, out)
		}
	}
}

func TestACommandsHelpListsOnlyTheFlagsThatItUses(t *testing.T) {
	for command, flags := range map[string][2]string{
		"check": {"codecs", "iterations"}, "schema": {"data", "codecs"}, "report": {"bandwidth", "data"}, "export": {"output", "mode"},
	} {
		if out := ok(t, command, "-help"); !strings.Contains(out, "--"+flags[0]+" ") || strings.Contains(out, "--"+flags[1]+" ") {
			t.Errorf("%s uses -%s and not -%s, but its help is\n%s", command, flags[0], flags[1], out)
		}
	}
}
