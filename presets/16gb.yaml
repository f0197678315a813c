# For 16 GB. One model plays every role, beside one VM that has "memoryGb: 6".
# Start Ollama with:
#   OLLAMA_MAX_LOADED_MODELS=1 OLLAMA_NUM_PARALLEL=1 OLLAMA_FLASH_ATTENTION=1 OLLAMA_KV_CACHE_TYPE=q8_0 OLLAMA_NO_CLOUD=1 ollama serve
version: 1
navigator: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:4b-instruct', dialect: computer-use }
verifier: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:4b-instruct' }
reasoner: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:4b-instruct' }
