package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAWordOfGoGenerateStaysText(t *testing.T) {
	if got, want := generateWord("a $HOME\n\"b\".json"), `"a ${DOLLAR}HOME\n\"b\".json"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnotherPackagesFolderIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	if err := os.CopyFS(dir, fstest.MapFS{"x.go": {Data: []byte("package other")}}); err != nil {
		t.Fatal(err)
	}
	if _, err := openFolder(dir); err == nil || !strings.Contains(err.Error(), "holds the package other") {
		t.Errorf("got %v", err)
	}
}
