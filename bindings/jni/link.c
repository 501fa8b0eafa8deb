// Binds the shim to Native, under whatever name a shading build has given that class.

#include "shim.h"

JavaVM *java_vm;
jweak native_class;

// bindings/jni/build lists these from the header that javac wrote.
static const JNINativeMethod METHODS[] = {
#include "methods.inc"
};

// NativeLoader holds the class's name in a system property while it loads this library.
static jclass find_native_class(JNIEnv *env) {
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get =
        system ? (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;") : NULL;
    jstring key = get ? (*env)->NewStringUTF(env, "pqskip.loading") : NULL;
    jstring value = key ? (*env)->CallStaticObjectMethod(env, system, get, key) : NULL;
    const char *name = !has_thrown(env) && value ? (*env)->GetStringUTFChars(env, value, NULL) : NULL;
    if (!name) {
        return NULL;
    }
    jclass found = (*env)->FindClass(env, name);
    (*env)->ReleaseStringUTFChars(env, value, name);
    return found;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass native = find_native_class(env);
    java_vm = vm;
    native_class = native ? (*env)->NewWeakGlobalRef(env, native) : NULL;
    if (!native_class) {
        return JNI_ERR;
    }
    if ((*env)->RegisterNatives(env, native, METHODS, sizeof METHODS / sizeof *METHODS) != JNI_OK) {
        // The JVM unloads this library now, so no method may be left pointing into it.
        jthrowable cause = (*env)->ExceptionOccurred(env);
        (*env)->ExceptionClear(env);
        (*env)->UnregisterNatives(env, native);
        (*env)->Throw(env, cause);
        return JNI_ERR;
    }
    return JNI_VERSION_1_8;
}
