package catalog

import (
	"fmt"
	"time"
)

// One rule judges every library's upkeep: it is deprecated if its repository is archived, or
// if on the day that the catalog was last reviewed it had made no release for staleYears.
const (
	reviewed   = "2026-12-31"
	staleYears = 5
)

// Upkeep is the evidence against a library, as dates. A test holds LastRelease against
// the date of every pinned version, which is each library's latest.
type Upkeep struct {
	LastRelease string // only if the rule applies to it
	Archived    string
}

func stale(release time.Time) bool {
	return release.AddDate(staleYears, 0, 0).Format(time.DateOnly) < reviewed
}

// Deprecated returns why a library counts as no longer maintained, or "".
func (u Upkeep) Deprecated() string {
	if u.Archived != "" {
		return "its repository was archived on " + u.Archived
	}
	if release, err := time.Parse(time.DateOnly, u.LastRelease); err == nil && stale(release) {
		return fmt.Sprintf("its last release was on %s, over %d years ago", u.LastRelease, staleYears)
	}
	return ""
}
