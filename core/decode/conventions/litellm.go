package conventions

// liteLLM adds to genAI. Its counts are inclusive, and it sends its own cost.
var liteLLM = Convention{
	Keys: map[Field][]string{
		UserID:      {"llm.user", "metadata.user_api_key_end_user_id"},
		OtherUserID: {"metadata.user_api_key_user_id", "metadata.user_api_key_user_email"},
		UsageObject: {"metadata.usage_object"},
	},
	Repeats: []string{"raw_gen_ai_request"},
}
