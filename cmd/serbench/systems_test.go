package main

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Type-checking the source finds what a cross-build would, without compiling every library for each system.
func TestTheCodeFitsOtherSystems(t *testing.T) {
	if testing.Short() || os.Getenv("SERBENCH_TEST_ALL") == "" {
		t.Skip("this loads every library three times; set SERBENCH_TEST_ALL=1 to run it")
	}
	for _, system := range []string{"darwin/arm64", "windows/amd64", "linux/arm64"} {
		goos, goarch, _ := strings.Cut(system, "/")
		config := &packages.Config{Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Env: append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")}
		loaded, err := packages.Load(config, ".", "serbench/worker/...")
		if err != nil || len(loaded) < 2 || packages.PrintErrors(loaded) > 0 {
			t.Errorf("%s: loaded %d packages, with %v", system, len(loaded), err)
		}
	}
}
