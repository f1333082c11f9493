package fake

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/brianvoe/gofakeit/v7"
)

// A Maker makes up single values.
type Maker struct {
	Rand  *rand.Rand
	faker *gofakeit.Faker
}

// NewMaker returns the Maker for a seed.
func NewMaker(seed uint64) Maker {
	return Maker{rand.New(rand.NewPCG(seed, 1)), gofakeit.NewFaker(rand.NewPCG(seed, 2), false)}
}

// about reports whether a field's name ends in one of the words, or its plural.
// Short words must be whole: ID matches UserID and UserId, and not Valid.
func about(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		for _, ending := range []string{word, word + "s", word + "es"} {
			at := len(name) - len(ending)
			if at >= 0 && strings.EqualFold(name[at:], ending) && (at == 0 || len(word) > 4 || name[at] <= 'Z') {
				return true
			}
		}
		return false
	})
}

// Text returns a string that suits a field with the given name.
func (f Maker) Text(name string) string {
	switch g := f.faker; {
	case about(name, "email"):
		return g.Email()
	case about(name, "url", "uri", "link", "href", "website", "homepage", "avatar", "endpoint"):
		return fmt.Sprintf("https://%s/%s/%d", g.DomainName(), f.word(), f.Rand.IntN(10_000))
	case about(name, "id", "uid", "uuid", "guid", "token"):
		return g.UUID()
	case about(name, "sha", "hash", "digest", "checksum"):
		return fmt.Sprintf("%016x%016x", f.Rand.Uint64(), f.Rand.Uint64())
	case about(name, "ip", "addr"):
		return g.IPv4Address()
	case about(name, "host", "hostname", "domain"):
		return g.DomainName()
	case about(name, "firstname"):
		return g.FirstName()
	case about(name, "lastname", "surname"):
		return g.LastName()
	case about(name, "username", "login", "handle"):
		return g.Username()
	case about(name, "name", "author", "owner", "customer"):
		return g.Name()
	case about(name, "phone"):
		return g.Phone()
	case about(name, "street", "address"):
		return g.Street()
	case about(name, "city"):
		return g.City()
	case about(name, "country"):
		return g.CountryAbr()
	case about(name, "zip", "postcode", "postalcode", "zipcode"):
		return g.Zip()
	case about(name, "currency"):
		return g.CurrencyShort()
	case about(name, "version"):
		return g.AppVersion()
	case about(name, "sku", "code"):
		return fmt.Sprintf("%s-%05d", strings.ToUpper(g.LetterN(3)), f.Rand.IntN(100_000))
	case about(name, "path", "file", "dir"):
		return "/" + f.word() + "/" + f.word()
	case about(name, "title", "subject", "summary", "reason"):
		return f.words(2 + f.Rand.IntN(4))
	case about(name, "description", "message", "text", "body", "comment", "note", "bio", "content"):
		return f.words(6+f.Rand.IntN(14)) + "."
	}
	return f.word()
}

func (f Maker) word() string { return f.faker.Noun() }

func (f Maker) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = f.faker.Word()
	}
	return strings.Join(words, " ")
}

// Integer returns a number that suits a field, and fits in that many bits.
func (f Maker) Integer(name string, bits int) int64 {
	var n int64
	switch {
	case about(name, "age"):
		n = 18 + f.Rand.Int64N(70)
	case about(name, "year"):
		n = 1990 + f.Rand.Int64N(36)
	case about(name, "port"):
		n = 1024 + f.Rand.Int64N(9000)
	case about(name, "id"):
		n = 1 + f.Rand.Int64N(10_000_000)
	case about(name, "at", "time", "timestamp"):
		n = f.Time().Unix()
	case about(name, "quantity", "qty", "replica", "retry", "retries", "level", "priority"):
		n = 1 + f.Rand.Int64N(10)
	default: // real numbers are mostly small
		n = int64(math.Pow(10, 5*f.Rand.Float64())) - 1
	}
	if bits < 63 {
		n %= 1 << bits
	}
	return n
}

// Float returns a number that suits a field.
func (f Maker) Float(name string) float64 {
	switch {
	case about(name, "lat", "latitude"):
		return f.faker.Latitude()
	case about(name, "lon", "lng", "longitude"):
		return f.faker.Longitude()
	case about(name, "price", "amount", "total", "cost", "balance"):
		return float64(f.Rand.IntN(100_000)) / 100
	}
	return 100 * f.Rand.Float64()
}

// Time returns a moment in 2025 with nanoseconds, as time.Now would have given.
func (f Maker) Time() time.Time {
	return time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(f.Rand.Int64N(int64(365 * 24 * time.Hour))))
}
