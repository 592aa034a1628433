// about: image codecs: hot loops beside tiny bit-writing helpers
// flags: -O2 -I/usr/include/stb -lm
// needs: libstb-dev
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_perlin.h>
#include <stdio.h>

enum { SIDE = 320, CHANNELS = 3, BYTES = SIDE * SIDE * CHANNELS };

static unsigned char picture[BYTES], encoded[2 * BYTES];
static int encoded_size;

static void append(void *unused, void *bytes, int size)
{
    (void)unused;
    memcpy(encoded + encoded_size, bytes, size);
    encoded_size += size;
}

static unsigned decode_and_sum(void)
{
    int width, height, channels;
    unsigned sum = 0;
    unsigned char *pixels =
        stbi_load_from_memory(encoded, encoded_size, &width, &height, &channels, CHANNELS);
    for (int i = 0; i < BYTES; i++)
        sum = sum * 31 + pixels[i];
    stbi_image_free(pixels);
    encoded_size = 0;
    return sum;
}

int main(int argc, char **argv)
{
    int frames = argc > 1 ? atoi(argv[1]) : 1;
    unsigned sum = 0;
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < BYTES; i++) {
            int column = i / CHANNELS % SIDE, row = i / CHANNELS / SIDE;
            float depth = (float)frame + (float)(i % CHANNELS) * .3f;
            float noise = stb_perlin_noise3((float)column / 40, (float)row / 40, depth, 0, 0, 0);
            picture[i] = (unsigned char)(128 + 100 * noise);
        }
        stbi_write_png_to_func(append, NULL, SIDE, SIDE, CHANNELS, picture, SIDE * CHANNELS);
        sum += decode_and_sum();
        for (int quality = 60; quality <= 95; quality += 35) {
            stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, CHANNELS, picture, quality);
            sum += decode_and_sum();
        }
    }
    printf("%u\n", sum);
    return 0;
}
