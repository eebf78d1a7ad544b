# The builder's container. Nothing is copied into it: the desk lays the kit out on a volume.
FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends git poppler-utils \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir openpyxl pillow pypdfium2 python-docx python-pptx
WORKDIR /kit/workspace
