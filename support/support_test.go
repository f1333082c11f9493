package support

import (
	"os/exec"
	"strings"
	"testing"
)

// An export could not copy a package from elsewhere. The end-to-end tests build exports as Go 1.24.
func TestSupportImportsNothingElseOfSerbench(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	if err != nil || !strings.Contains(string(out), "serbench/support/frame") {
		t.Fatalf("%v: %s", err, out)
	}
	for _, path := range strings.Fields(string(out)) {
		if strings.HasPrefix(path+"/", "serbench/") && !strings.HasPrefix(path, "serbench/support") {
			t.Errorf("%s is imported", path)
		}
	}
}
