package users

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Generate returns count users, the same ones for the same seed.
func Generate(count int, seed uint64) []User {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	users := make([]User, count)
	for i := range users {
		users[i] = g.user(int64(i + 1))
	}
	return users
}

type generator struct{ *rand.Rand }

func (g generator) user(id int64) User {
	first := g.pick("Alexandra", "Bartholomew", "Catherine", "Dominique", "Elizabeth", "Fernando", "Gabriella", "Hiroshi")
	last := g.pick("Anderson", "Bergstrom", "Castillo", "Dimitrov", "Eriksen", "Fujimoto", "Gonzalez", "Hoffmann")
	name := fmt.Sprintf("%s%04d", strings.ToLower(first[:4]), g.IntN(10_000))
	year := time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)
	return User{
		ID:       id,
		Name:     name,
		Email:    name + "@example." + g.pick("com", "net", "org"),
		Age:      18 + g.IntN(60),
		IsActive: g.IntN(5) > 0,
		Profile: Profile{
			FirstName:   first,
			LastName:    last,
			Bio:         g.bio(),
			Avatar:      fmt.Sprintf("https://img.example.com/a/%010x.png", g.Int64N(1<<40)),
			SocialLinks: g.links(name),
			Preferences: g.preferences(),
		},
		Settings:  g.settings(),
		Tags:      g.some(g.IntN(7), "admin", "beta", "early", "mobile", "staff", "trial", "vip", "writer", "gamer", "remote"),
		Metadata:  g.metadata(),
		CreatedAt: year.Add(time.Duration(g.Int64N(int64(365 * 24 * time.Hour)))),
	}
}

func (g generator) bio() string {
	return fmt.Sprintf("%s from %s who likes %s and %s.",
		g.pick("Engineer", "Designer", "Teacher", "Photographer", "Student", "Researcher"),
		g.pick("Lisbon", "Nairobi", "Osaka", "Toronto", "Melbourne", "Helsinki"),
		g.pick("climbing", "old maps", "gardening", "sailing", "baking bread"),
		g.pick("jazz", "long walks", "board games", "astronomy", "cycling"))
}

func (g generator) links(name string) []Link {
	platforms := g.some(g.IntN(5), "mastodon", "linkedin", "github", "instagram", "facebook")
	links := make([]Link, len(platforms))
	for i, platform := range platforms {
		links[i] = Link{Platform: platform, URL: "https://" + platform + ".com/" + name}
	}
	return links
}

func (g generator) preferences() Preferences {
	notifications := map[string]bool{}
	for _, channel := range []string{"email", "push", "sms", "desktop", "weekly"} {
		notifications[channel] = g.flip()
	}
	return Preferences{
		Theme:         g.pick("light", "dark", "auto", "contrast"),
		Language:      g.language(),
		Notifications: notifications,
		Privacy:       PrivacySettings{ProfilePublic: g.flip(), EmailVisible: g.flip(), ShowActivity: g.flip()},
	}
}

func (g generator) settings() Settings {
	limits := map[string]int{}
	for _, limit := range []string{"api_calls", "storage_mb", "connections", "bandwidth_mb"} {
		limits[limit] = 10 + g.IntN(1090)
	}
	return Settings{
		Language: g.language(),
		TimeZone: g.pick("UTC", "JST", "EST", "PST", "CET", "IST"),
		Features: g.some(1+g.IntN(4), "analytics", "webhooks", "exports", "sharing", "audit_log", "branding", "sandbox"),
		Limits:   limits,
	}
}

func (g generator) metadata() map[string]any {
	metadata := map[string]any{}
	for _, key := range g.some(g.IntN(5), "source", "cohort", "region", "score", "plan", "flag") {
		switch g.IntN(4) {
		case 0:
			metadata[key] = g.pick("organic", "partner", "import", "invited")
		case 1:
			metadata[key] = g.IntN(1000)
		case 2:
			metadata[key] = g.flip()
		default:
			metadata[key] = g.Float64() * 100
		}
	}
	return metadata
}

func (g generator) language() string { return g.pick("en", "ja", "es", "fr", "de", "pt", "ko") }

func (g generator) flip() bool { return g.IntN(2) == 0 }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

// some returns n different strings. With none it is empty and not nil, which
// is a difference that several libraries lose.
func (g generator) some(n int, from ...string) []string {
	g.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	return append(make([]string, 0, n), from[:n]...)
}
