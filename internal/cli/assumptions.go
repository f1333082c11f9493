package cli

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
)

var bandwidthText = regexp.MustCompile(`^([\d.]+(?:e\d+)?) ?([kKmMgG]?)(i?)(B|b|bit|)(?:ps|/s)?$`)

func adviceOptions(cmd *cli.Command) (o advise.Options, err error) {
	if cmd.IsSet("bandwidth") {
		m := bandwidthText.FindStringSubmatch(cmd.String("bandwidth"))
		if m != nil {
			o.Bandwidth, _ = strconv.ParseFloat(m[1], 64)
			o.Bandwidth *= math.Pow(map[string]float64{"": 1000, "i": 1024}[m[3]], map[string]float64{"k": 1, "m": 2, "g": 3}[strings.ToLower(m[2])])
			if strings.HasPrefix(m[4], "b") {
				o.Bandwidth /= 8
			}
		}
		if o.Bandwidth < 1 || math.IsInf(o.Bandwidth, 0) {
			return o, usage("-bandwidth must be a rate, as in 100MB/s or 1Gbit/s")
		}
	}
	if cmd.IsSet("reads") {
		reads, err := strconv.ParseFloat(cmd.String("reads"), 64)
		if o.Reads = &reads; err != nil || !(reads >= 0 && reads <= 1e12) {
			return o, usage("-reads must be a number from 0 up")
		}
	}
	o.Require, err = choose("trait", cmd.StringSlice("require"), advise.Requirements(), nil)
	return o, err
}
