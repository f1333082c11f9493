package sample

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// A reading is one way to take the text of cells as values.
type reading struct {
	what string // "numbers", "dates" or "bools"
	how  string // what sets it apart from the other readings of that
	// parse returns the JSON for a cell, unless reading it so would lose something.
	parse func(cell string) (json string, ok bool)
}

const (
	decimalPoint = "a decimal point"
	decimalComma = "a decimal comma"
)

func readings() []reading {
	return []reading{
		{"bools", "", parseBool},
		{"numbers", decimalPoint, func(cell string) (string, bool) { return parseNumber(cell, pointNumber) }},
		{"numbers", decimalComma, func(cell string) (string, bool) { return parseNumber(cell, commaNumber) }},
		{"dates", "the day first", func(cell string) (string, bool) { return parseDate(cell, "2/1/2006") }},
		{"dates", "the month first", func(cell string) (string, bool) { return parseDate(cell, "1/2/2006") }},
	}
}

func parseBool(cell string) (string, bool) {
	lower := strings.ToLower(cell)
	return lower, lower == "true" || lower == "false"
}

// A number has no leading zero or plus sign, as a postal code or a telephone
// number may. Its exponent needs a sign or a fraction, since 0E8 is a code.
var (
	pointNumber = numberPattern(`,`, `\.`)
	commaNumber = numberPattern(`\.`, `,`)
)

func numberPattern(group, point string) *regexp.Regexp {
	grouped := `[1-9]\d{0,2}(?:(?:` + group + `\d{3})+|(?:[\x{a0}\x{202f}'’]\d{3})+)`
	return regexp.MustCompile(`^([-−]?)(0|[1-9]\d*|` + grouped + `|[1-9]\d{0,2}(?: \d{3})+|)(?:` + point + `(\d+))?([eE][-+]?\d{1,3})?$`)
}

func parseNumber(cell string, pattern *regexp.Regexp) (string, bool) {
	m := pattern.FindStringSubmatch(width.Fold.String(cell))
	if m == nil {
		return "", false
	}
	sign, whole, fraction, exponent := m[1], m[2], m[3], m[4]
	// Without a fraction, digits in groups of three could as well be a telephone
	// number or an address.
	coded := exponent != "" && !strings.ContainsAny(exponent, "+-") || strings.Contains(whole, " ") || strings.Count(whole, ".") == 3
	if fraction == "" && (whole == "" || coded) {
		return "", false
	}

	number := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, whole)
	if number == "" {
		number = "0"
	}
	if sign != "" {
		number = "-" + number
	}
	if fraction != "" {
		number += "." + fraction
	}
	return number + exponent, true
}

var (
	// dateParts splits a date from the time of day that may follow it.
	dateParts = regexp.MustCompile(`^(\d{1,4}[-/. ]\w{1,9}\.?[-/. ]\d{1,4}|[A-Za-z]{3,9}\.? \d{1,2},? \d{4})` +
		`(?:(?:T|,? )(\d{1,2}:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?([AaPp][Mm])? ?(Z|UTC|[-+](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$`)
	dateSeparator = regexp.MustCompile(`[-/., ]+`)
	// shortDate matches a date whose century, and perhaps order, is unknown.
	shortDate = regexp.MustCompile(`^\d{1,2}([-/](\d{1,2}|[A-Za-z]{3})[-/]|\.\d\d\.)\d\d( \d|$)`)
)

// parseDate reads a date with a four-digit year. order is the layout of one that
// is all digits and ends in the year. A time with no zone is taken as UTC.
func parseDate(cell, order string) (string, bool) {
	m := dateParts.FindStringSubmatch(cell)
	if m == nil {
		return "", false
	}
	date, clock, half, zone := dateSeparator.ReplaceAllString(m[1], "/"), m[2], strings.ToUpper(m[3]), m[4]

	clockLayout := ""
	if clock != "" {
		clockLayout = "15:04:05"[:3*strings.Count(clock, ":")+2]
	}
	if half != "" {
		clockLayout = strings.Replace(clockLayout, "15", "3", 1) + "PM"
	}
	if zone = strings.ReplaceAll(zone, ":", ""); len(zone) < 3 || zone == "UTC" {
		zone = "+0000"
	}
	text := date + " " + clock + half + " " + (zone + "00")[:5]
	for _, layout := range []string{"2006/1/2", order, "2/Jan/2006", "2/January/2006", "Jan/2/2006", "January/2/2006", "2006/Jan/2"} {
		if t, err := time.ParseInLocation(layout+" "+clockLayout+" -0700", text, time.UTC); err == nil {
			return `"` + t.Format(time.RFC3339Nano) + `"`, true
		}
	}
	return "", false
}

// isMarker reports whether a cell is one of the usual words for a missing value. In a column
// of text, it may be a value all the same.
func isMarker(cell string) bool {
	switch strings.ToLower(cell) {
	case "n/a", "na", "#n/a", "n.a.", "null", "(null)", `\n`, "none", "nil", "nan", "-":
		return true
	}
	return false
}

func isAbsent(cell string) bool { return !hasText(cell) || isMarker(strings.TrimSpace(cell)) }
