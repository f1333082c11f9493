// Package users is the default workload: user accounts with nested structs,
// lists, maps and a time. Its shape and proportions follow the comparison in
// tomotakashimizu/go-serialization-benchmarks.
package users

import "time"

// User is one record.
type User struct {
	ID        int64          `json:"id" msgpack:"id" msg:"id" bson:"id" parquet:"id"`
	Name      string         `json:"name" msgpack:"name" msg:"name" bson:"name" parquet:"name"`
	Email     string         `json:"email" msgpack:"email" msg:"email" bson:"email" parquet:"email"`
	Age       int            `json:"age" msgpack:"age" msg:"age" bson:"age" parquet:"age"`
	IsActive  bool           `json:"is_active" msgpack:"is_active" msg:"is_active" bson:"is_active" parquet:"is_active"`
	Profile   Profile        `json:"profile" msgpack:"profile" msg:"profile" bson:"profile" parquet:"profile"`
	Settings  Settings       `json:"settings" msgpack:"settings" msg:"settings" bson:"settings" parquet:"settings"`
	Tags      []string       `json:"tags" msgpack:"tags" msg:"tags" bson:"tags" parquet:"tags"`
	Metadata  map[string]any `json:"metadata" msgpack:"metadata" msg:"metadata" bson:"metadata" parquet:"metadata"`
	CreatedAt time.Time      `json:"created_at" msgpack:"created_at" msg:"created_at" bson:"created_at" parquet:"created_at"`
}

// Profile is what other users see.
type Profile struct {
	FirstName   string      `json:"first_name" msgpack:"first_name" msg:"first_name" bson:"first_name" parquet:"first_name"`
	LastName    string      `json:"last_name" msgpack:"last_name" msg:"last_name" bson:"last_name" parquet:"last_name"`
	Bio         string      `json:"bio" msgpack:"bio" msg:"bio" bson:"bio" parquet:"bio"`
	Avatar      string      `json:"avatar" msgpack:"avatar" msg:"avatar" bson:"avatar" parquet:"avatar"`
	SocialLinks []Link      `json:"social_links" msgpack:"social_links" msg:"social_links" bson:"social_links" parquet:"social_links"`
	Preferences Preferences `json:"preferences" msgpack:"preferences" msg:"preferences" bson:"preferences" parquet:"preferences"`
}

// Link is an account elsewhere.
type Link struct {
	Platform string `json:"platform" msgpack:"platform" msg:"platform" bson:"platform" parquet:"platform"`
	URL      string `json:"url" msgpack:"url" msg:"url" bson:"url" parquet:"url"`
}

// Preferences are the user's own choices.
type Preferences struct {
	Theme         string          `json:"theme" msgpack:"theme" msg:"theme" bson:"theme" parquet:"theme"`
	Language      string          `json:"language" msgpack:"language" msg:"language" bson:"language" parquet:"language"`
	Notifications map[string]bool `json:"notifications" msgpack:"notifications" msg:"notifications" bson:"notifications" parquet:"notifications"`
	Privacy       PrivacySettings `json:"privacy" msgpack:"privacy" msg:"privacy" bson:"privacy" parquet:"privacy"`
}

// PrivacySettings say what is public.
type PrivacySettings struct {
	ProfilePublic bool `json:"profile_public" msgpack:"profile_public" msg:"profile_public" bson:"profile_public" parquet:"profile_public"`
	EmailVisible  bool `json:"email_visible" msgpack:"email_visible" msg:"email_visible" bson:"email_visible" parquet:"email_visible"`
	ShowActivity  bool `json:"show_activity" msgpack:"show_activity" msg:"show_activity" bson:"show_activity" parquet:"show_activity"`
}

// Settings are the account's plan and locale.
type Settings struct {
	Language string         `json:"language" msgpack:"language" msg:"language" bson:"language" parquet:"language"`
	TimeZone string         `json:"timezone" msgpack:"timezone" msg:"timezone" bson:"timezone" parquet:"timezone"`
	Features []string       `json:"features" msgpack:"features" msg:"features" bson:"features" parquet:"features"`
	Limits   map[string]int `json:"limits" msgpack:"limits" msg:"limits" bson:"limits" parquet:"limits"`
}
