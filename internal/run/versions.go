package run

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/printable"
	"serbench/internal/result"
)

// userVersions returns the version of each of the user's dependencies that a worker links.
func userVersions(worker *build.Worker) map[string]string {
	versions := map[string]string{}
	for _, module := range worker.UserModules {
		versions[module] = worker.Versions[module]
	}
	return versions
}

// addVersions gives a row the version of its library that was built, and the upgrades that it needs.
func (s *session) addVersions(row *result.Row, e catalog.Entry, worker *build.Worker, pinned map[string]string) {
	versions := maps.Clone(pinned) // a library that refuses the type is in no program
	built := worker.For(row.ID()).Versions
	maps.Copy(versions, built)
	if outer := built[path.Dir(e.Module)]; built[e.Module] == "" && outer != "" { // it was once a folder of that module
		versions[e.Module] = outer
	}
	row.Library, row.LibraryVersion = e.LibraryIn(s.doc.Environment.Go), e.Version(versions, s.doc.Environment.Go)
	for _, u := range worker.Upgrades[row.ID()] {
		row.Upgrades = append(row.Upgrades, result.Upgrade(u))
	}
}

// noteUpgrades names the codecs that were not measured at the user's version of their own library,
// or were compared with another version of the baseline's.
func (s *session) noteUpgrades(worker *build.Worker) {
	baseline := s.plan.BaselineEntry
	var order []gotool.Upgrade
	codecs := map[gotool.Upgrade][]string{}
	for _, e := range s.plan.Codecs {
		for _, u := range worker.Upgrades[e.Codec.Uncompressed()] {
			if u.Module != e.Module && (u.Module != baseline.Module || e.Format.Name != baseline.Format.Name) {
				continue
			}
			if codecs[u] = append(codecs[u], e.Name()); !slices.Contains(order, u) {
				order = append(order, u)
			}
		}
	}
	for _, u := range order {
		text := fmt.Sprintf("These cannot be built with your %s %s, and were measured with %s: %s.", u.Module, u.From, u.To, printable.List(codecs[u], 6))
		if u.Module == baseline.Module {
			text += fmt.Sprintf(" They were also compared with %s at that version, so check the upgrade itself with `serbench compare -rev`.", baseline.Codec)
		}
		s.note(text)
	}
}
