package gotool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// A vendoredModule is a module in the user's vendor folder.
type vendoredModule struct{ dir, version, goLine string }

// readVendor returns the modules in a vendor folder by path, or nil if there is no such folder.
// The go command ignores a module's folder in a workspace, and the reverse.
func readVendor(dir string, inWorkspace bool) (map[string]vendoredModule, error) {
	list, err := os.ReadFile(filepath.Join(dir, "modules.txt"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && inWorkspace != strings.HasPrefix(string(list), "## workspace") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	modules, current := map[string]vendoredModule{}, ""
	for line := range strings.Lines(string(list)) {
		switch words := strings.Fields(line); {
		case len(words) > 2 && words[0] == "#":
			// A replace line is listed again at the end, where it says nothing of the build.
			if current = ""; semver.IsValid(words[2]) && modules[words[1]].dir == "" {
				current = words[1]
				modules[current] = vendoredModule{dir: filepath.Join(dir, filepath.FromSlash(current)), version: words[2]}
			}
		case len(words) > 2 && words[0] == "##" && words[len(words)-2] == "go" && current != "":
			m := modules[current]
			m.goLine = words[len(words)-1]
			modules[current] = m
		}
	}
	return modules, nil
}

// goMod returns a go.mod that lets the folder stand in for the module. A workspace would
// otherwise ignore the vendor folder.
func (m vendoredModule) goMod(path string) []byte {
	text := fmt.Appendf(nil, "module %s\n", modfile.AutoQuote(path))
	if m.goLine != "" {
		text = fmt.Appendf(text, "\ngo %s\n", m.goLine)
	}
	return text
}

// IsVendored reports whether the user's vendor folder has a module.
func (s *Scratch) IsVendored(path string) bool {
	return s.user != nil && s.user.vendored[path].dir != ""
}

// VendoredCopy returns the folder that the user's own build takes a downloaded package from, or "".
func (s *Scratch) VendoredCopy(p Package) string {
	if p.Module == nil || !s.IsVendored(p.Module.Path) || s.Editable(p.Dir) || s.selected(p.Module.Path) != s.user.vendored[p.Module.Path].version {
		return ""
	}
	return filepath.Join(s.user.vendored[p.Module.Path].dir, filepath.FromSlash(strings.TrimPrefix(p.ImportPath, p.Module.Path)))
}
