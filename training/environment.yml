# micromamba create -f training/environment.yml, or the same with conda or mamba.
name: deskhand-training
channels: [conda-forge]
dependencies:
  - python=3.11
  - pytorch-cpu=2.13.0
  - numpy=2.4.6
  - pillow=12.3.0
  - onnx=1.22.0
  - freetype-py=2.5.1
  - pip
  - pip:
      - onnxruntime==1.32.0
      # These three are only read for their translations and dates.
      - django==5.2.7
      - babel==2.17.0
      - sphinx==8.2.3
