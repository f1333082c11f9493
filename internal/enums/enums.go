// Package enums follows a type's named constants from one version to the next. Stored bytes hold a
// constant's value, so they change their meaning if that is given to another name.
package enums

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"serbench/worker/protocol"
)

// Constants holds the value of each constant as text, by its name, and those by the import path and
// name of their type. Exports save it.
type Constants map[string]map[string]string

// Remedy is for a constant whose value is meant to change.
const Remedy = "if a type's constants are only limits or defaults, name the type with -not-enums"

// Values returns the values alone, in order.
func (c Constants) Values() map[string][]string {
	all := map[string][]string{}
	for typ, named := range c {
		all[typ] = slices.Sorted(maps.Values(named))
	}
	return all
}

// Digest differs between two sets of values. It is "" if there are none.
func (c Constants) Digest() string {
	if len(c) == 0 {
		return ""
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, c))) // which prints a map in order
}

// Renumbered returns what each of the old values stands for now, where that is another value, and
// says so in words.
func Renumbered(old, current Constants) (moved protocol.Renumbering, words []string) {
	moved = protocol.Renumbering{}
	for _, typ := range slices.Sorted(maps.Keys(current)) {
		was, is := predecessor(typ, old, current), current[typ]
		for _, name := range slices.Sorted(maps.Keys(was)) {
			now, remains := is[successor(name, was, is)]
			if !remains || keepsMeaning(was[name], was, is) || isBound(name, was) {
				continue
			}
			if moved[typ] == nil {
				moved[typ] = map[string]string{}
			}
			moved[typ][was[name]] = now
			words = append(words, fmt.Sprintf("the constant %s was %s and is now %s", name, spell(was[name]), spell(now)))
		}
	}
	return moved, words
}

// predecessor returns the old constants of a type, which may have been renamed or moved.
func predecessor(typ string, old, current Constants) (best map[string]string) {
	if was, ok := old[typ]; ok {
		return was
	}
	most := 0
	for _, other := range slices.Sorted(maps.Keys(old)) {
		shared := 0
		for name := range old[other] {
			if _, ok := current[typ][name]; ok {
				shared++
			}
		}
		if current[other] == nil && shared > most {
			best, most = old[other], shared
		}
	}
	return best
}

// successor returns a constant's name now. One that is gone may have gained or lost a prefix or a suffix.
func successor(name string, was, is map[string]string) string {
	if _, remains := is[name]; remains {
		return name
	}
	var alike []string
	for other := range is {
		if _, isOld := was[other]; !isOld && (strings.Contains(other, name) || strings.Contains(name, other)) {
			alike = append(alike, other)
		}
	}
	if len(alike) != 1 {
		return name
	}
	return alike[0]
}

// Without returns c less the types that have the given names.
func (c Constants) Without(names []string) Constants {
	rest := maps.Clone(c)
	maps.DeleteFunc(rest, func(typ string, _ map[string]string) bool {
		return slices.Contains(names, typ[strings.LastIndex(typ, ".")+1:])
	})
	return rest
}

// keepsMeaning reports whether one of the names that a value had still has it. The others were
// aliases, such as a default.
func keepsMeaning(value string, was, is map[string]string) bool {
	for name, old := range was {
		if now, ok := is[successor(name, was, is)]; ok && old == value && now == value {
			return true
		}
	}
	return false
}

var boundName = regexp.MustCompile(`^Num[A-Z]\w*s$`)

// isBound reports whether a constant only counts the others, as NumColors does, and so moves when one is added.
func isBound(name string, all map[string]string) bool {
	own, err := strconv.Atoi(all[name])
	for _, value := range all {
		if n, _ := strconv.Atoi(value); n > own {
			return false
		}
	}
	return err == nil && boundName.MatchString(name)
}

func spell(value string) string {
	if _, err := strconv.ParseInt(value, 10, 64); err == nil {
		return value
	}
	return strconv.Quote(value)
}
