package cli

import (
	"math"
	"regexp"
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
			f.fail("-bandwidth must be a rate, as in 100MB/s or 1Gbit/s")
		}
	}
	if f.cmd.IsSet("reads") {
		reads, err := strconv.ParseFloat(f.cmd.String("reads"), 64)
		if err != nil || !(reads >= 0 && reads <= 1e12) {
			f.fail("-reads must be a number from 0 up")
		}
		o.Reads = &reads
	}
	o.Require = choose(f, "require", "trait", result.Traits())
	if f.cmd.IsSet("for") {
		o.Uses = choose(f, "for", "use", advise.Uses())
	}
	return o
}

var rate = regexp.MustCompile(`^([\d.]+(?:e\d+)?) ?([kKmMgG]?)(i?)(B|b|bit|)(?:ps|/s)?$`)

// bytesPerSecond reads a rate such as 100MB/s, or returns 0.
func bytesPerSecond(text string) float64 {
	m := rate.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	number, prefix, binary, symbol := m[1], strings.ToLower(m[2]), m[3] != "", m[4]
	bytes, _ := strconv.ParseFloat(number, 64)
	base := 1000.0
	if binary {
		base = 1024
	}
	powers := map[string]float64{"k": 1, "m": 2, "g": 3}
	bytes *= math.Pow(base, powers[prefix])
	if strings.HasPrefix(symbol, "b") {
		return bytes / 8
	}
	return bytes
}
