// Package suggest words the error for a name that doesn't exist.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error for a name that is none of known. It offers the
// nearest, or lists them if none is near.
func Unknown(what, name string, known []string) error {
	return fmt.Errorf("unknown %s %q%s", what, name, Hint(name, known))
}

// Hint returns the end of such a message.
func Hint(name string, known []string) string {
	name = strings.ToLower(name)
	nearest, least := "", 1+max(2, len(name)/3)
	for _, k := range known {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(k))
		if len(name) > 2 && strings.HasPrefix(strings.ToLower(k), name) {
			distance = min(distance, 2)
		}
		if distance < least {
			nearest, least = k, distance
		}
	}
	switch {
	case nearest != "":
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(known) > 0 && len(known) <= 30:
		return "; choose from " + strings.Join(known, ", ")
	}
	return ""
}
