package result

import (
	"fmt"
	"slices"
	"strings"
)

// An Upgrade is a line of the user's go.mod that would have to go up. Its Module is "go" for the go line.
type Upgrade struct {
	Module string `json:"module"`
	From   string `json:"from"`
	To     string `json:"to"`
}

func (u Upgrade) String() string {
	name := u.Module
	if name == "go" {
		name = "the go line"
	}
	return fmt.Sprintf("%s from %s to %s", name, u.From, u.To)
}

// ListUpgrades words all of them, the go line first.
func ListUpgrades(upgrades []Upgrade) string {
	var texts []string
	for _, u := range upgrades {
		if u.Module == "go" {
			texts = slices.Insert(texts, 0, u.String())
		} else {
			texts = append(texts, u.String())
		}
	}
	return strings.Join(texts, ", ")
}

// OwnUpgrade returns the upgrade of the row's own library, if it has one. The row then says
// nothing about the version that the user runs.
func (r Row) OwnUpgrade() (Upgrade, bool) {
	i := slices.IndexFunc(r.Upgrades, func(u Upgrade) bool { return u.Module == r.Library })
	if i < 0 {
		return Upgrade{}, false
	}
	return r.Upgrades[i], true
}
