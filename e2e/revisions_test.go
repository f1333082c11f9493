package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"serbench/internal/compare"
)

func git(t *testing.T, args ...string) {
	t.Helper()
	runTool(t, ".", "", "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
}

func commit(t *testing.T) {
	t.Helper()
	git(t, "init", "-q")
	git(t, "add", "-A")
	git(t, "commit", "-qm", "A change")
}

func TestTwoRevisionsReadEachOthersBytes(t *testing.T) {
	enter(t, module)
	const before = `type Order struct {
	ID     int64  ´json:"id"´
	// more
	Note   string ´json:"note"´
	Count  int32  ´json:"count"´
	Secret string ´json:"-" msgpack:"-"´
	At     time.Time
}`
	declare(t, before)
	commit(t)
	for _, c := range []struct {
		from, to, data string
		want           []string
	}{
		{"", "", "", nil},
		// The added field is zero in every record, and the revision lacks the function.
		{"// more", "Added bool ´json:\",omitempty\" msgpack:\",omitempty\"´", "./order.Orders", nil},
		{"int32", "int64", "", nil},
		{`"note"`, `"remark"`, "", []string{"json old-bytes Note", "json new-bytes Note"}},
		{` msgpack:"-"`, "", "", []string{"msgpack message exposed Secret"}},
		{`json:"-" `, "", "", []string{" exposed Secret"}},
	} {
		source := strings.Replace(before, c.from, c.to, 1)
		args := []string{"compare", "-rev", "HEAD", "./order.Order", "-codecs=json,protobuf,msgpack", "-count=50", "-iterations=1", "-json", "-fail-over=1000%"}
		if c.data != "" {
			source += `; func Orders() []Order { return []Order{{ID: 1, Note: "a"}, {Count: 2}} }`
			args = append(args, "-data", c.data)
		}
		declare(t, source)
		wantUntouched := unchanged(t, ".")
		out := call{}.run(t, args...)
		wantUntouched()

		var r compare.Report
		if err := json.Unmarshal([]byte(out.stdout), &r); err != nil || len(r.Rows) != 3 {
			t.Fatalf("%s: %v in %+v", c.to, err, out)
		}
		var got []string
		for _, f := range r.Findings {
			if f.Kind != compare.Lossy {
				got = append(got, fmt.Sprint(f.Row, " ", f.Kind, " ", f.Path))
			}
		}
		if !slices.Equal(got, c.want) || out.status != min(len(c.want), 1) {
			t.Errorf("%s to %s: exit %d with %+v, want %q", c.from, c.to, out.status, r.Findings, c.want)
		}
		for _, row := range r.Rows {
			if c.want == nil && c.to != "int64" && row.Size != 1 || len(row.Ops) != 2 {
				t.Errorf("%s: the two did not get the same values: %+v", c.to, row)
			}
		}
	}
}

func TestARevisionThatCannotBeHad(t *testing.T) {
	dir := enter(t, module+"type Order struct{ ID int }\n")
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	want := func(status int, text, revision, typ string) {
		t.Helper()
		out := call{}.run(t, "compare", "-rev", revision, typ, "-codecs=json", "-fail-over=10%")
		if out.status != status || !strings.Contains(out.stdout+out.stderr, text) || status == 2 && strings.Count(out.stderr, "\n") != 1 {
			t.Errorf("%+v, want exit %d and %s", out, status, text)
		}
	}
	want(2, "needs a git repository", "HEAD", "./order.Order")
	commit(t)
	want(2, "no revision --all", "--all", "./order.Order")
	want(2, "a Go type", "HEAD", "users")

	declare(t, "type Order struct{ ID int }\ntype Added struct{ ID int }")
	want(0, "The type is new", "HEAD", "./order.Added")
	if err := os.Mkdir("fresh", 0o750); err != nil {
		t.Fatal(err)
	}
	write(t, "fresh/fresh.go", "package fresh\ntype T struct{ ID int }")
	want(0, "The type is new", "HEAD", "./fresh.T")

	commit(t)
	git(t, "clone", "-q", "--depth=1", "--no-local", ".", "shallow")
	t.Chdir("shallow")
	want(2, "shallow clone", "HEAD~1", "./order.Order")
}
