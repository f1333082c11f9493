package advise

import (
	"math"
	"strconv"
	"strings"
)

// Phrases returns the sentences of advice that depend on the bandwidth or the reads. The terminal and
// the page fill in the same ones, by replacing each {name}.
func Phrases() map[string]string {
	return map[string]string{
		"gain":         "Compared with {baseline}, it takes {total} time in total: {time} time to encode and decode, and {bytes} bytes to transfer.",
		"unknownGain":  "Its gain is not known, because {baseline} was not timed here.",
		"less":         "{percent}% less",
		"fewer":        "{percent}% fewer",
		"more":         "{percent}% more",
		"same less":    "the same",
		"same fewer":   "as many",
		"tie":          "It is tied with {others} within the noise of the measurement, so serbench chose the one that changes the least.",
		"runnerUp":     "The next best library is {name}, which takes {total} time in total.",
		"fewRounds":    "There were too few rounds to rule out a tie.",
		"isDropIn":     "It is a drop-in replacement: no check found a silent difference from {baseline}.",
		"dropIn":       "To keep your stored data and clients as they are, use {name}, a drop-in replacement. Compared with {baseline}, it takes {total} time in total.",
		"anyDropIn":    "To keep your stored data and clients as they are, use {name}, a drop-in replacement.",
		"slowerDropIn": "{name} is a drop-in replacement, but it is no faster than {baseline}.",
		"pays":         "Compression with {compressor} pays when the bandwidth is below {bandwidth} MB/s.",
		"alwaysPays":   "Compression with {compressor} pays at any bandwidth.",
		"neverPays":    "Compression with {compressor} does not make these records smaller.",
		"passedOver":   "Some codecs take less time in total but are not recommended, such as {name}. The list below gives the reasons.",
		"nothing":      "No codec qualifies.",
	}
}

// say fills in a phrase, given each name and then its value.
func say(phrase string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = "{" + pairs[i] + "}"
	}
	return strings.NewReplacer(pairs...).Replace(Phrases()[phrase])
}

// change words a ratio, with the phrase less for one below 1.
func change(ratio float64, less string) string {
	switch percent := int(math.Round(100 * math.Abs(ratio-1))); {
	case percent == 0:
		return say("same " + less)
	case ratio < 1:
		return say(less, "percent", strconv.Itoa(percent))
	default:
		return say("more", "percent", strconv.Itoa(percent))
	}
}

// twoDigits rounds a number to two significant digits.
func twoDigits(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // it has just been formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
