# For 32 GB. Beside one VM of 8 GB, the navigator stays loaded, and the verifier and the reasoner take turns.
# Start Ollama with:
#   OLLAMA_MAX_LOADED_MODELS=2 OLLAMA_NUM_PARALLEL=1 OLLAMA_FLASH_ATTENTION=1 OLLAMA_KV_CACHE_TYPE=q8_0 OLLAMA_NO_CLOUD=1 ollama serve
version: 1
navigator: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3.5:9b', dialect: computer-use }
verifier: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:8b-instruct' }
reasoner: { api: ollama, url: 'http://127.0.0.1:11434', model: 'gemma3:12b' }
