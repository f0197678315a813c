# For 64 GB. All three stay loaded, beside two VMs of 8 GB.
# Start Ollama with:
#   OLLAMA_MAX_LOADED_MODELS=3 OLLAMA_NUM_PARALLEL=1 OLLAMA_FLASH_ATTENTION=1 OLLAMA_KV_CACHE_TYPE=q8_0 OLLAMA_NO_CLOUD=1 ollama serve
version: 1
navigator: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3.5:9b', dialect: computer-use }
verifier: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:8b-instruct' }
reasoner: { api: ollama, url: 'http://127.0.0.1:11434', model: 'gemma3:27b' }
