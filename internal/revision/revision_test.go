package revision

import (
	"os"
	"path/filepath"
	"testing"

	"serbench/internal/cache"
)

func run(t *testing.T, args ...string) {
	t.Helper()
	_, err := git(t.Context(), "", nil,
		append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	if err != nil {
		t.Fatalf("git %q: %v", args, err)
	}
}

// commit makes the work tree hold just the given files, and commits them.
func commit(t *testing.T, files map[string]string) {
	t.Helper()
	run(t, "init", "-q")
	run(t, "rm", "-rqf", "--ignore-unmatch", ".")
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run(t, "add", "-A")
	run(t, "commit", "-qm", "A change", "--allow-empty")
}

func open(t *testing.T, name string) *Checkout {
	t.Helper()
	c, err := Open(t.Context(), name, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPredecessors(t *testing.T) {
	const order = "type Order struct{ ID int; Note string }"
	const renamed = "type Purchase struct{ ID int; Note, Added string }"
	for name, c := range map[string]struct {
		before, after map[string]string
		now, want     string
	}{
		"moved":              {map[string]string{"old": order}, map[string]string{"new": order}, "Order", "old.Order "},
		"left an alias":      {map[string]string{"old": order}, map[string]string{"old": "type Order = new.Order", "new": order}, "Order", "old.Order "},
		"renamed":            {map[string]string{"new": order}, map[string]string{"new": renamed}, "Purchase", "new.Order "},
		"copied":             {map[string]string{"old": order}, map[string]string{"old": order + "\n// edited", "new": order}, "Order", ""},
		"left a wrapper":     {map[string]string{"old": order}, map[string]string{"old": `import "x/new"; type Order struct{ new.Order }`, "new": order}, "Order", "old.Order "},
		"shares one field":   {map[string]string{"old": "type Row struct{ ID, Query string }"}, map[string]string{"new": order}, "Order", ""},
		"was a dependency's": {map[string]string{"app": `import "x/dep"; var v dep.Order`}, map[string]string{"new": order}, "Order", "unknown"},
		"unrelated":          {map[string]string{"old": "type Job struct{ Run, Stop bool }"}, map[string]string{"new": order}, "Order", ""},
		"one of two":         {map[string]string{"a": order, "b": "type Order int"}, map[string]string{"new": order}, "Order", "a.Order "},
		"two that are alike": {map[string]string{"a": order, "b": order}, map[string]string{"new": order}, "Order", "a.Order b.Order "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(cache.EnvVar, t.TempDir())
			t.Chdir(t.TempDir())
			for _, packages := range []map[string]string{c.before, c.after} {
				files := map[string]string{}
				for dir, text := range packages {
					files[dir+"/a.go"] = "package p\n" + text
				}
				commit(t, files)
			}
			checkout := open(t, "HEAD~1")
			found, err := checkout.Predecessors(Declaration{Dir: "new", Name: c.now, IsType: true, ImportPath: "x/new"})
			got := ""
			for _, d := range found {
				got += checkout.Shown(d.Dir) + "." + d.Name + " "
			}
			if err != nil {
				got = "unknown"
			}
			if got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}
