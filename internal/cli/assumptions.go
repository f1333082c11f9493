package cli

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/result"
)

func (f *flagReader) advice() advise.Options {
	var o advise.Options
	if f.cmd.IsSet("bandwidth") {
		o.Bandwidth = bytesPerSecond(f.cmd.String("bandwidth"))
		if o.Bandwidth < 1 || math.IsInf(o.Bandwidth, 0) {
			f.fail("-bandwidth must be a rate, such as 100MB/s or 1Gbit/s")
		}
	}
	if f.cmd.IsSet("reads") {
		reads, err := strconv.ParseFloat(f.cmd.String("reads"), 64)
		if err != nil || !(reads >= 0 && reads <= 1e12) {
			f.fail("-reads must be a number from 0 up")
		}
		o.Reads = &reads
	}
	if words := f.words("require"); f.cmd.IsSet("require") && !slices.ContainsFunc(words, func(w string) bool { return w != "none" && w != "" }) {
		o.Require = []result.Trait{} // which clears those of a saved result
	} else if f.cmd.IsSet("require") {
		o.Require = choose(f, "require", "trait", result.Traits())
	}
	if f.cmd.IsSet("for") {
		o.Uses = choose(f, "for", "use", advise.Uses())
	}
	return o
}

var quantity = regexp.MustCompile(`^([\d.]+(?:e\d+)?) ?([kKmMgG]?)(i?)(.*)$`)

// scaled reads the start of a text such as 100MB/s. It returns the number, and the unit after its prefix.
func scaled(text string) (number float64, unit string) {
	m := quantity.FindStringSubmatch(text)
	if m == nil {
		return 0, ""
	}
	number, _ = strconv.ParseFloat(m[1], 64) // 0 is refused
	base := 1000.0
	if m[3] != "" {
		base = 1024
	}
	powers := map[string]float64{"k": 1, "m": 2, "g": 3}
	return number * math.Pow(base, powers[strings.ToLower(m[2])]), m[4]
}

// bytesPerSecond reads a rate such as 100MB/s, or returns 0.
func bytesPerSecond(text string) float64 {
	number, unit := scaled(text)
	switch strings.TrimSuffix(strings.TrimSuffix(unit, "/s"), "ps") {
	case "", "B":
		return number
	case "b", "bit":
		return number / 8
	}
	return 0
}

// size reads one such as 200MB, or returns 0. As in Redis's own settings, mb means bytes too.
func size(text string) float64 {
	if number, unit := scaled(text); unit == "" || strings.EqualFold(unit, "B") {
		return number
	}
	return 0
}
